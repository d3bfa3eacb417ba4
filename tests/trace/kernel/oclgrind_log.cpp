// An Oclgrind plug-in that appends a line for each access to the file that ACCESS_LOG names:
// work-item, access (as mw_access), SPIR address space, buffer, offset, bytes.
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkItem.h>

#include <cstdlib>
#include <fstream>

using namespace oclgrind;

namespace
{
class AccessLog : public Plugin
{
  public:
    using Plugin::Plugin;

    bool isThreadSafe() const override
    {
        return false;
    }
    void kernelBegin(const KernelInvocation *) override
    {
        out.open(std::getenv("ACCESS_LOG"));
    }
    void kernelEnd(const KernelInvocation *) override
    {
        out.close();
    }
    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address, size_t bytes) override
    {
        write(0, memory, item, address, bytes);
    }
    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t bytes,
                     const uint8_t *) override
    {
        write(1, memory, item, address, bytes);
    }
    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, AtomicOp, size_t address,
                          size_t bytes) override
    {
        write(2, memory, item, address, bytes);
    }

  private:
    std::ofstream out;

    void write(int access, const Memory *memory, const WorkItem *item, size_t address, size_t bytes)
    {
        out << item->getGlobalIndex() << ' ' << access << ' ' << memory->getAddressSpace() << ' '
            << memory->extractBuffer(address) << ' ' << memory->extractOffset(address) << ' ' << bytes
            << '\n';
    }
};

AccessLog *plugin;
} // namespace

extern "C" void initializePlugins(Context *context)
{
    plugin = new AccessLog(context);
    context->registerPlugin(plugin);
}

extern "C" void releasePlugins(Context *context)
{
    context->unregisterPlugin(plugin);
    delete plugin;
}
