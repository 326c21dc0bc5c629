"""The judge's side of a worker: starting it, timing it, confining it, and doubting its replies.

session.py makes calls, in the workers that launcher.py starts. On the grader those come from
client.py -> forkserver.py -> tasks.py, and child.py talks to each.
"""
