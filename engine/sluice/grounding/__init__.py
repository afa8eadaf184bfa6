"""Finding the lines that an approach is about, the clause that governs them, and its sentence."""
