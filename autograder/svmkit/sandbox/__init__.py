"""The processes in which uploads are parsed and student code runs.

judge (client.py) -> nursery.py -> one child at a time (child.py), confined by confine.py
"""
