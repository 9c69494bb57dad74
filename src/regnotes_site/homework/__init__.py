"""Problem sheets with their own numbers for each student, and the keys. None is published."""
