// The decoder's fuzzer writes its instructions over the marked ones. Before them, the low registers
// get what memory instructions need to get far: pointers, offsets and a buffer descriptor.
extern "C" __attribute__((global)) void hole(char *data) {
    volatile int locals[40];
    unsigned thread = __builtin_amdgcn_workitem_id_x();
    locals[thread % 40] = 1;
    asm volatile(".rept 8\n s_nop 0xabcd\n .endr"
                 :
                 : "{v[0:1]}"(data + 4 * thread), "{v2}"(16 * thread), "{v[4:5]}"(&locals[thread]),
                   "{s[0:1]}"(data), "{s2}"(900), "{s3}"(0x31004000), "{s[16:17]}"(data + 990));
}
