/* A contest may pass no flags. Floating-point steps stay apart, so that scores are the engine's. */
#if defined __clang__
#pragma clang fp contract(off)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic ignored "-Wnarrowing"
#else
#pragma GCC push_options
#pragma GCC optimize("O3,inline,omit-frame-pointer,wrapv,no-strict-aliasing,no-math-errno,fp-contract=off")
#endif
#if defined __x86_64__ && !defined WYB_ANY_CPU
#if defined __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt"))), apply_to = function)
#else
#pragma GCC target("tune=znver2,avx2,bmi,bmi2,lzcnt,popcnt")
#endif
#endif
/* ... */
#if defined __clang__
#pragma clang diagnostic pop
#if defined __x86_64__ && !defined WYB_ANY_CPU
#pragma clang attribute pop
#endif
#else
#pragma GCC pop_options
#endif
