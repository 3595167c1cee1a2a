"""Text in and out: boards, lists of moves, tables and files."""
