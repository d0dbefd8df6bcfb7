"""The networks, their weights files, and the back ends that evaluate them."""
