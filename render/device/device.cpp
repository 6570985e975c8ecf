#include "render/device/device.h"

#include "render/device/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace rhodes::render {
namespace {

constexpr const char* validationLayer = "VK_LAYER_KHRONOS_validation";

[[noreturn]] void failWithoutDriver()
{
    throw Error("no Vulkan 1.3 driver was found. Install your graphics card's driver, or Mesa's, which also "
                "draws without a card: sudo apt install mesa-vulkan-drivers");
}

bool offers(const std::vector<VkExtensionProperties>& extensions, std::string_view name)
{
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

VKAPI_ATTR VkBool32 VKAPI_CALL onValidationMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                                   VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                                   const VkDebugUtilsMessengerCallbackDataEXT* message, void* gpu)
{
    ++static_cast<Gpu*>(gpu)->validationErrors;
    fmt::print(stderr, "{}\n", message->pMessage);
    return VK_FALSE;
}

void listenToValidation(Gpu& gpu)
{
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = onValidationMessage,
                                                  .pUserData = &gpu};
    const auto create =
        PFN_vkCreateDebugUtilsMessengerEXT(vkGetInstanceProcAddr(gpu.instance, "vkCreateDebugUtilsMessengerEXT"));
    check(create(gpu.instance, &info, nullptr, &gpu.messenger), "listen to the validation layer");
}

void createInstance(Gpu& gpu, const DeviceOptions& options)
{
    const auto available = enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
    std::vector<const char*> extensions;
    for (const std::string& name : options.surfaceExtensions) {
        if (offers(available, name))
            extensions.push_back(name.c_str());
    }
    if (options.validation)
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Rhodes", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = options.validation ? 1U : 0U,
                                    .ppEnabledLayerNames = &validationLayer,
                                    .enabledExtensionCount = std::uint32_t(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &gpu.instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        throw Error("the Vulkan validation layer is missing: sudo apt install vulkan-validationlayers");
    if (result != VK_SUCCESS)
        failWithoutDriver();
    if (options.validation)
        listenToValidation(gpu);
}

std::optional<std::uint32_t> graphicsFamily(VkPhysicalDevice physical)
{
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return family;
    }
    return {};
}

int preferenceFor(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

void chooseDevice(Gpu& gpu)
{
    int best = 0;
    for (VkPhysicalDevice physical : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, gpu.instance)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(physical, &properties);
        const auto family = graphicsFamily(physical);
        if (properties.apiVersion < VK_API_VERSION_1_3 || !family || preferenceFor(properties.deviceType) <= best)
            continue;
        best = preferenceFor(properties.deviceType);
        gpu.physical = physical;
        gpu.properties = properties;
        gpu.name = properties.deviceName;
        gpu.queueFamily = *family;
    }
    if (!gpu.physical)
        failWithoutDriver();
}

void createDevice(Gpu& gpu, bool forWindow)
{
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = gpu.queueFamily,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .dynamicRendering = VK_TRUE};
    const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = forWindow ? 1U : 0U,
                                  .ppEnabledExtensionNames = &swapchain};
    check(vkCreateDevice(gpu.physical, &info, nullptr, &gpu.device), "open the graphics device");
    vkGetDeviceQueue(gpu.device, gpu.queueFamily, 0, &gpu.queue);
}

void createCommands(Gpu& gpu)
{
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = gpu.queueFamily};
    check(vkCreateCommandPool(gpu.device, &pool, nullptr, &gpu.commandPool), "create a command pool");
    const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = gpu.commandPool,
                                             .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(gpu.device, &buffer, &gpu.commands), "create a command buffer");
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check(vkCreateFence(gpu.device, &fence, nullptr, &gpu.fence), "create a fence");
}

} // namespace

Device::Device(const DeviceOptions& options) : m_gpu(std::make_unique<Gpu>())
{
    createInstance(*m_gpu, options);
    chooseDevice(*m_gpu);
    createDevice(*m_gpu, !options.surfaceExtensions.empty());
    createCommands(*m_gpu);
}

Device::~Device() = default;

VkInstance Device::instance() const
{
    return m_gpu->instance;
}

const std::string& Device::name() const
{
    return m_gpu->name;
}

bool Device::isSoftware() const
{
    return m_gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

int Device::validationErrors() const
{
    return m_gpu->validationErrors;
}

} // namespace rhodes::render
