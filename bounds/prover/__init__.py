"""Untrusted search that drives the kernel. A fault here can lose a proof, and cannot make one."""
