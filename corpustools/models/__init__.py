"""What is learned from text: language identification, word translations, encoders, adequacy and alignment."""
