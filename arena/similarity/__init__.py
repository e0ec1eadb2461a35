"""How alike students' programs are. It is evidence for a person to read, and never changes a mark."""
