#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int clamp(int value, int limit);
int never_called(int value);
int vendor_twice(int value);

#ifdef __cplusplus
}
#endif
