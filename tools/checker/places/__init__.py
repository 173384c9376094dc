"""Finding the places where two texts differ, and settling those that code can. No encoder is used here."""
