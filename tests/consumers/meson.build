project('consumer', 'c')

if get_option('language') == 'cuda'
  add_languages('cpp', 'cuda', native: false)
  source = 'cuda/main.cu'
  arguments = ['-arch=sm_75', '-std=c++17']
  link_arguments = ['-cudart=shared']
else
  source = 'c/main.c'
  arguments = []
  link_arguments = []
endif
executable('app', source, cuda_args: arguments, link_args: link_arguments,
  dependencies: [dependency('cuda', modules: ['cudart', 'curand']), dependency('dl')])
