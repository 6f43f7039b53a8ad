"""What is known about words out of context: vectors, frequency and difficulty."""
