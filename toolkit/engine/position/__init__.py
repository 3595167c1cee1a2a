"""Positions as the kernels hold them, and the moves that change them."""
