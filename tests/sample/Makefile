# The same library and tests, with pkg-config alone: make -C BUILD -f .../Makefile [check]
SOURCE := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH := $(SOURCE)src $(SOURCE)test
ARCHITECTURE ?= 80
NVCC := $(shell pkg-config --variable=nvcc cuda-probe)
CXX := $(shell pkg-config --variable=host_compiler cuda-probe)
CPPFLAGS += -I$(SOURCE)include $(shell pkg-config --cflags cuda-probe)
CXXFLAGS ?= -O2
target = -ccbin $(CXX) '-gencode=arch=compute_$(1),code=[sm_$(1),compute_$(1)]'
PORTABLE := $(call target,$(ARCHITECTURE:a=))

KERNELS := box_muller.o elementwise.o find.o gemm_wmma.o random.o reduce.o scan.o transpose.o
LIBRARY := $(KERNELS) device_link.o gemm.o queue.o
MODULES := cuda-probe cuda-probe-cudadevrt
ifeq ($(ARCHITECTURE),90a)
LIBRARY += gemm_wgmma.o
CPPFLAGS += -DSAMPLE_WGMMA
endif
ifeq ($(shell pkg-config --exists cuda-probe-cublas && echo yes),yes)
MODULES += cuda-probe-cublas
CPPFLAGS += -DSAMPLE_CUBLAS
endif

all: sample-host-test sample-test
check: all
	./sample-host-test
	./sample-test || test $$? = 77
.PHONY: all check

sample-host-test: host.o libsample.a
	$(CXX) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs cuda-probe-cudadevrt cuda-probe-cudart_static)
sample-test: arrays.o device.o large.o main.o products.o libsample.a
	$(CXX) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs $(MODULES))
libsample.a: $(LIBRARY)
	$(AR) rcs $@ $^
device_link.o: $(KERNELS)
	$(NVCC) $(PORTABLE) -dlink -o $@ $^ $(shell pkg-config --libs-only-L cuda-probe-cudadevrt)

NVCCFLAGS = $(PORTABLE)
$(KERNELS): NVCCFLAGS = $(PORTABLE) -rdc=true
gemm_wgmma.o: NVCCFLAGS = $(call target,90a)
%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -std=c++17 -O2 $(CPPFLAGS) -MMD -c -o $@ $<
%.o: %.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) $(CPPFLAGS) -MMD -c -o $@ $<
-include $(wildcard *.d)
