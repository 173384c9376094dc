# llama-cpp-python forces llama.cpp's `common` library on in the CMake cache, yet never loads it,
# and it is more than half of the build. A plain variable takes precedence over the cached one.
set(LLAMA_BUILD_COMMON OFF)
