project('sample', 'c', 'cpp')
test('sample', executable('sample', 'src/main.cpp', 'src/calc.c', 'vendor/vendor.c'))
