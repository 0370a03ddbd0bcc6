"""The kernels of the default method, and the constants that are compiled into them."""
