// Clang's CUDA header includes this one, which a toolkit without cuRAND does not have.
