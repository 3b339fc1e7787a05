"""The course referees of 2023 and later, and the class `Agent` that they call."""
