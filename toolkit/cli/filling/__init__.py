"""Commands that fill a store, or look after it. `grade` and `par` take one deal too."""
