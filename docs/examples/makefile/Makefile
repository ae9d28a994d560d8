# Like many a real project, this assumes the folders of NVIDIA's installer.
CUDA_HOME ?= /usr/local/cuda

app: app.cu
	$(CUDA_HOME)/bin/nvcc app.cu -o app -L$(CUDA_HOME)/lib64 -lcurand
