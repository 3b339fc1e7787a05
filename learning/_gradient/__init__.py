"""The learners that follow a gradient, and the trainer that they share."""
