#include "languages.h"

#include <stddef.h>

#define C_COMMENTS "//", "/*", "*/"
#define C_CONTROL "break case continue default do else for if return switch while "

const struct language languages[] = {
    { "c h i cc cp cpp cxx c++ hh hpp hxx h++ icc inc inl ipp tcc tpp cppm ixx cu cuh m mm ino y l",
      C_COMMENTS, "\"'", HABIT_CHARACTERS | HABIT_DIRECTIVES | HABIT_RAW_STRINGS,
      C_CONTROL "alignas alignof asm auto bool catch char class co_await co_return co_yield "
                "concept const const_cast consteval constexpr constinit decltype delete double "
                "dynamic_cast enum explicit export extern false final float friend goto inline "
                "int long mutable namespace new noexcept nullptr operator override private "
                "protected public register reinterpret_cast requires restrict short signed sizeof "
                "static static_assert static_cast struct template this thread_local throw true "
                "try typedef typeid typename union unsigned using virtual void volatile NULL" },
    { "rs", C_COMMENTS, "\"'", HABIT_CHARACTERS,
      "as async await break const continue crate dyn else enum extern false fn for if impl in let "
      "loop match mod move mut pub ref return self Self static struct super trait true type "
      "unsafe use where while" },
    { "go", C_COMMENTS, "\"'`", HABIT_CHARACTERS,
      "break case chan const continue default defer else fallthrough false for func go goto if "
      "import interface map nil package range return select struct switch true type var" },
    { "java cs kt kts scala groovy d", C_COMMENTS, "\"'", HABIT_CHARACTERS | HABIT_TRIPLE_QUOTES,
      C_CONTROL "abstract as async await bool boolean byte catch char class const def double enum "
                "extends false final finally float foreach fun implements import in instanceof "
                "int interface internal is long match module namespace new null object override "
                "package private protected public readonly sealed short static struct super "
                "synchronized this throw throws trait true try using val var void when" },
    { "js mjs cjs jsx ts mts cts tsx dart", C_COMMENTS, "\"'`", 0,
      C_CONTROL "abstract as async await catch class const delete enum export extends false final "
                "finally from function implements import in instanceof interface let new null of "
                "private protected public readonly static super this throw true try typeof "
                "undefined var void yield" },
    { "swift", C_COMMENTS, "\"", HABIT_TRIPLE_QUOTES,
      C_CONTROL "as async await catch class defer enum extension false func guard import in init "
                "internal is let nil override private protocol public repeat self static struct "
                "throw throws true try var where" },
    { "zig", "//", NULL, NULL, "\"'", HABIT_CHARACTERS,
      "and break catch comptime const continue defer else enum errdefer error false fn for if "
      "inline null or orelse pub return struct switch test true try union unreachable var while" },
    { "sol", C_COMMENTS, "\"'", 0,
      C_CONTROL "constant constructor contract emit event external false function import "
                "interface internal library mapping memory modifier payable pragma private public "
                "pure returns revert storage struct true view" },
    { "php", C_COMMENTS, "\"'", 0,
      C_CONTROL "abstract as catch class const echo elseif extends false final finally fn foreach "
                "function implements interface match namespace new null private protected public "
                "static throw trait true try use" },
    { "py pyi pyx bzl", "#", NULL, NULL, "\"'", HABIT_TRIPLE_QUOTES,
      "and as assert async await break class continue def del elif else except False finally for "
      "from global if import in is lambda None nonlocal not or pass raise return True try while "
      "with yield" },
    { "rb ex exs", "#", NULL, NULL, "\"'", 0,
      "and begin break case class def defmodule defp do else elsif end ensure false fn for if in "
      "module next nil not or rescue return self then true unless until when while yield" },
    { "pl pm", "#", NULL, NULL, "\"'", 0,
      "and else elsif for foreach if last local my next not or our package return sub unless "
      "until use while" },
    { "sh bash zsh", "#", NULL, NULL, "\"'", 0,
      "case do done elif else esac export fi for function if in local return then until while" },
    { "lua", "--", "--[[", "]]", "\"'", 0,
      "and break do else elseif end false for function goto if in local nil not or repeat return "
      "then true until while" },
    { "f90 f95 f03 f08", "!", NULL, NULL, "\"'", HABIT_ANY_CASE | HABIT_NO_ESCAPES,
      "allocate call case character contains cycle do else end exit function if implicit integer "
      "intent interface logical module none print program real return select stop subroutine "
      "then type use while" },
    { "adb ads vhd vhdl", "--", NULL, NULL, "\"'",
      HABIT_CHARACTERS | HABIT_ANY_CASE | HABIT_NO_ESCAPES,
      "and architecture begin body case constant declare else elsif end entity exception exit for "
      "function if in is loop not null of or out package port procedure process raise record "
      "return signal then type use when while with" },
    { "v vh sv svh", C_COMMENTS, "\"", 0,
      "always always_comb always_ff assign begin case default else end endcase endfunction "
      "endmodule endtask for function if initial inout input logic module negedge output "
      "parameter posedge reg task while wire" },
    { 0 },
};
