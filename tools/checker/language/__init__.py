"""Reading one patent text: its claim structure, elements, quantities, acronyms and tokens."""
