"""The methods of OneHashBloomFilter, with a module for each job.

The classes here are never instantiated. _filter.py lists them, and _assembly.py copies their
members into the one public class.
"""
