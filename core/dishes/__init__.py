"""The vocabulary of dishes, and finding dishes and sentiment in text."""
