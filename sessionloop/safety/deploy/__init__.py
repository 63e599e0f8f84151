"""May this commit go to this target?"""
