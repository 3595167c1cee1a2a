"""The simulated players that grade a deal. No search of the solver has a part in their games."""
