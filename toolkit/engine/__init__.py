"""The compiled searches. Importing any module of this package loads NumPy and LLVM."""
