"""English and Korean text: tokens, sentences, negation, names, figures and dates."""
