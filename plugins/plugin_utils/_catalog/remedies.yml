---
# What a worker says when its software, not its GPU, is at fault. The first pattern found in its last words decides.
- pattern: "No module named '?torch"
  remedy: torch is not installed. Install torch 2.4 or later, or set gpufleet_python to an interpreter that has it
- pattern: "No module named '?transformers"
  remedy: the model option needs transformers. Install it beside torch, or leave the option out
- pattern: the model could not be loaded
  remedy: transformers cannot load that model. Check its name or folder, and that the host can reach the hub
- pattern: no kernel image is available|not compatible with the current PyTorch|unsupported (PTX|toolchain)|ARCH_MISMATCH|NO_BINARY_FOR_GPU
  remedy: the program was built for other GPUs. Install a build of torch, or of the tool, that supports this model
- pattern: driver version is insufficient|driver on your system is too old|unsupported display driver|forward compatibility was attempted
  remedy: the program needs a newer CUDA than the driver supports. Install an older build of it, or upgrade the driver
- pattern: not compiled with CUDA|Found no NVIDIA driver|No CUDA (GPUs are available|devices)|no CUDA-capable device|CUDA_ERROR_NO_DEVICE|CUDA gave GPU-
  remedy: CUDA does not see the GPU. Check that libcuda is installed, torch is a CUDA build, and this user may open /dev/nvidia*
- pattern: system not yet initialized|SYSTEM_NOT_READY
  remedy: CUDA says that the system is not ready. Start nvidia-fabricmanager
- pattern: locked.memory|RLIMIT_MEMLOCK|mlock|[Cc]ouldn't allocate MR
  remedy: the job could not raise its locked-memory limit. Run with `become`, or set memlock to unlimited in limits.conf
- pattern: out of memory|OUT_OF_MEMORY|OutOfMemory|ALLOC_FAILED|MemoryError|Low mem for result
  remedy: there is too little free memory. Free it, or lower buffer_mib, matrix_size, memory_pct, max_mib or batch_size
- pattern: error while loading shared libraries|cannot open shared object file|undefined symbol|GLIBC(XX)?_[0-9.]+' not found
  remedy: a library is missing or does not fit. Add its folder to LD_LIBRARY_PATH in gpufleet_environment
- pattern: "ImportError|ModuleNotFoundError|SyntaxError|module 'torch\\S*' has no attribute"
  remedy: the interpreter cannot run the workload. Set gpufleet_python to Python 3.9 or later with a working torch 2.4 or later
- pattern: "couldn't (find|open)[^\\n]*(compare|kernel)"
  remedy: gpu_burn cannot find its kernel. Keep compare.fatbin or compare.ptx in the same folder
- pattern: No space left on device|Read-only file system
  remedy: the job's folder cannot be written. Free some space, or set gpufleet_work_dir
- pattern: "[Uu]nrecogni[sz]ed option"
  remedy: the tool could not be run as asked. Read its log in the run folder, and install a current build for this host
- pattern: "unable to establish a connection|[Uu]nable to connect to host engine"
  remedy: DCGM's nv-hostengine is not running. Start the nvidia-dcgm service
# One bad GPU says these too, so they are the environment's only when every worker does.
- pattern: CUDA unknown error|CUDA driver initialization failed|busy or unavailable
  only_if_all: true
  remedy: CUDA does not start on any GPU. Run `modprobe nvidia-uvm`, and check that the compute mode is not Prohibited
