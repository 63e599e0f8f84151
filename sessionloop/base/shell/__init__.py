"""Which commands would a script run?"""
