"""What keeps a worker from files, the network and other processes."""
