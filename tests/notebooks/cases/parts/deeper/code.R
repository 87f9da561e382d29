# A script beside a grandchild.
x + 0.25
