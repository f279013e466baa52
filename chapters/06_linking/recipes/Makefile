# Builds chapter 6's program in the current folder: make -f PATH/TO/recipes/Makefile

RECIPES := $(dir $(lastword $(MAKEFILE_LIST)))
CHAPTER := $(RECIPES)..
vpath %.c $(CHAPTER)
vpath %.cu $(CHAPTER)

NVCC ?= nvcc
ARCH ?= sm_75
CUDA_INCLUDE := $(shell NVCC="$(NVCC)" sh $(RECIPES)toolkit-folder.sh include)
CUDA_LIB := $(shell NVCC="$(NVCC)" sh $(RECIPES)toolkit-folder.sh lib)

INCLUDES := -I$(CHAPTER)/../../common
CUDA_OBJECTS := linking.o horner.o
OBJECTS := main.o $(CUDA_OBJECTS) device_link.o

linking: $(OBJECTS)
	$(CC) $^ -o $@ -L"$(CUDA_LIB)" -Wl,-rpath,"$(CUDA_LIB)" -lcudart -lstdc++ -lm

device_link.o: $(CUDA_OBJECTS)
	"$(NVCC)" -arch=$(ARCH) -dlink $^ -o $@

# -MMD writes a .d file that lists the headers, so that a change to one rebuilds its users.
%.o: %.cu
	"$(NVCC)" -arch=$(ARCH) -rdc=true $(INCLUDES) -MMD -c $< -o $@

%.o: %.c
	$(CC) $(INCLUDES) -isystem "$(CUDA_INCLUDE)" -MMD -c $< -o $@

clean:
	$(RM) linking $(OBJECTS) $(OBJECTS:.o=.d)

.PHONY: clean
-include $(OBJECTS:.o=.d)
