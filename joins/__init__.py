"""The exact join by hash, which finds repeated and shared records in bounded memory.

A `Router` on each reader deals hashed records into numbered chunks. Chunks of one number meet
after a shuffle, where `portions` makes them fit in memory and an `Index` compares them.
"""
