"""What the networks read of a pair: its words' partners, names, numbers, copied runs, spelling and word order."""
