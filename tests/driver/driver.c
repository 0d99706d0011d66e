// A Vulkan driver for tests. It passes every call on to lavapipe, and misbehaves as the environment asks:
//   POSE_AS_GPU         calls itself a discrete GPU, so that the paths for hardware run
//   LOSE_AT_WAIT=FILE   reports a lost device from each wait or poll while the file exists
//   LOSE_AT_SUBMIT=FILE the same, from each submit
//   LOSE_ONCE           removes that file as it reports the loss
//   REPORT_WAITS        prints a line whenever it is asked to wait for work that is not finished
//   REPORT_FRAMES       prints the time in seconds whenever a window is given a frame
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkWaitSemaphores real_wait;
static PFN_vkGetSemaphoreCounterValue real_poll;
static PFN_vkQueueSubmit real_submit;
static PFN_vkQueuePresentKHR real_present;
static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkGetPhysicalDeviceProperties2 real_properties2;

static void *from_lavapipe(const char *name) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name); }

static bool is_lost(const char *variable) {
    const char *file = getenv(variable);
    if (file == NULL) return false;
    return (getenv("LOSE_ONCE") ? unlink(file) : access(file, F_OK)) == 0;
}

static VkResult failing_wait(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    if (getenv("REPORT_WAITS") && real_wait(device, info, 0) == VK_TIMEOUT) fputs("waiting for the GPU\n", stderr);
    VkResult result = real_wait(device, info, timeout);
    return is_lost("LOSE_AT_WAIT") ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult failing_poll(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    return is_lost("LOSE_AT_WAIT") ? VK_ERROR_DEVICE_LOST : real_poll(device, semaphore, value);
}

static VkResult failing_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    return is_lost("LOSE_AT_SUBMIT") ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, submits, fence);
}

static VkResult timed_present(VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult result = real_present(queue, info);
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    if (getenv("REPORT_FRAMES")) fprintf(stderr, "frame at %ld.%09ld\n", now.tv_sec, now.tv_nsec);
    return result;
}

static void pose(VkPhysicalDeviceProperties *properties) {
    if (getenv("POSE_AS_GPU")) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void posed_properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *out) {
    real_properties(adapter, out);
    pose(out);
}

static void posed_properties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *out) {
    real_properties2(adapter, out);
    pose(&out->properties);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name);

// Keeps lavapipe's function, and gives ours in its place.
static PFN_vkVoidFunction replaced(const char *name, PFN_vkVoidFunction real) {
#define REPLACE(function, kept, ours) \
    if (real && (strcmp(name, #function) == 0 || strcmp(name, #function "KHR") == 0)) { \
        kept = (PFN_##function)real; \
        return (PFN_vkVoidFunction)ours; \
    }
    REPLACE(vkGetDeviceProcAddr, real_device_function, device_function)
    REPLACE(vkWaitSemaphores, real_wait, failing_wait)
    REPLACE(vkGetSemaphoreCounterValue, real_poll, failing_poll)
    REPLACE(vkQueueSubmit, real_submit, failing_submit)
    REPLACE(vkQueuePresentKHR, real_present, timed_present)
    REPLACE(vkGetPhysicalDeviceProperties, real_properties, posed_properties)
    REPLACE(vkGetPhysicalDeviceProperties2, real_properties2, posed_properties2)
    return real;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    return replaced(name, real_device_function(device, name));
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return replaced(name, ((PFN_vkGetInstanceProcAddr)from_lavapipe(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return replaced(name, ((PFN_vkGetInstanceProcAddr)from_lavapipe(__func__))(instance, name));
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((VkResult(*)(uint32_t *))from_lavapipe(__func__))(version);
}
