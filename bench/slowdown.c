/* Preloaded into a runner, makes OpenSSL's hashes do 1/32 more work. The digests stay right. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <openssl/evp.h>

int EVP_DigestUpdate(EVP_MD_CTX *context, const void *data, size_t size) {
    static int (*update)(EVP_MD_CTX *, const void *, size_t);
    static struct {
        int type;
        EVP_MD_CTX *context;
    } sinks[8];
    if (!update) update = (int (*)(EVP_MD_CTX *, const void *, size_t))dlsym(RTLD_NEXT, "EVP_DigestUpdate");

    const EVP_MD *hash = EVP_MD_CTX_get0_md(context);
    int type = EVP_MD_get_type(hash), at = 0;
    while (at < 7 && sinks[at].context && sinks[at].type != type)
        at++;
    if (!sinks[at].context) {
        sinks[at].type = type;
        sinks[at].context = EVP_MD_CTX_new();
        EVP_DigestInit_ex(sinks[at].context, hash, NULL);
    }
    return update(sinks[at].context, data, size / 32) && update(context, data, size);
}
