;; Sets PYTHONHASHSEED=0 before Python starts, so that sets have the same order in every build.
;; componentize-py has no option for that, but it links each extension module that it finds, and runs its constructor.
(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $text i32))
  (import "env" "setenv" (func $setenv (param i32 i32 i32) (result i32)))
  (data (global.get $text) "0\00PYTHONHASHSEED\00")
  (func (export "__wasm_call_ctors")
    (drop
      (call $setenv
        (i32.add (global.get $text) (i32.const 2)) ;; the name
        (global.get $text)                         ;; the value
        (i32.const 1)))))
