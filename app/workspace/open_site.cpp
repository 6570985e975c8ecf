#include "app/workspace/open_site.h"

#include "twin/recording/recording.h"
#include "twin/site/site_file.h"

namespace rhodes {

SitePtr openSite(const std::string& nameOrFile)
{
    return isRecording(nameOrFile) ? Recording::open(nameOrFile)->site() : loadSite(nameOrFile);
}

} // namespace rhodes
