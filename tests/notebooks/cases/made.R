"what an earlier run left"
