"""The parts of generate_model.py."""
