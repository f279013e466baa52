# Builds chapter 6's program in the current folder: qmake PATH/TO/recipes/linking.pro && make
# qmake knows nothing of CUDA, so each use of nvcc is taught to it as an "extra compiler".

TEMPLATE = app
TARGET = linking
CONFIG += console
CONFIG -= qt app_bundle

isEmpty(NVCC): NVCC = nvcc
isEmpty(ARCH): ARCH = sm_75
ASK_NVCC = NVCC=$$system_quote($$NVCC) sh $$system_quote($$PWD/toolkit-folder.sh)
CUDA_INCLUDE = $$system($$ASK_NVCC include, lines)
CUDA_LIB = $$system($$ASK_NVCC lib, lines)
COMMON = $$PWD/../../../common
RUN_NVCC = $$shell_quote($$NVCC) -arch=$$ARCH

SOURCES = ../main.c
CUDA_SOURCES = ../linking.cu ../horner.cu
INCLUDEPATH += $$COMMON $$CUDA_INCLUDE

# One object for each .cu. They go to the host link and to the device link.
cuda.input = CUDA_SOURCES
cuda.output = ${QMAKE_FILE_BASE}.o
cuda.commands = $$RUN_NVCC -rdc=true -Xcompiler -fPIC -I$$shell_quote($$COMMON) \
    -c ${QMAKE_FILE_IN} -o ${QMAKE_FILE_OUT}
cuda.dependency_type = TYPE_C
cuda.variable_out = OBJECTS CUDA_OBJECTS

# `combine` runs the command once, on all of its inputs.
device_link.input = CUDA_OBJECTS
device_link.output = device_link.o
device_link.commands = $$RUN_NVCC -dlink -Xcompiler -fPIC ${QMAKE_FILE_IN} -o ${QMAKE_FILE_OUT}
device_link.CONFIG = combine
device_link.variable_out = OBJECTS

QMAKE_EXTRA_COMPILERS += cuda device_link

# qmake would link with the C++ compiler.
QMAKE_LINK = $$QMAKE_LINK_C
QMAKE_RPATHDIR += $$CUDA_LIB
LIBS += -L$$CUDA_LIB -lcudart -lstdc++ -lm
