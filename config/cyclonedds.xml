<?xml version="1.0" encoding="UTF-8"?>
<!-- Carries clouds of several megabytes without loss. Give it to the drivers too: CYCLONEDDS_URI=/path/to/this/file -->
<CycloneDDS xmlns="https://cdds.io/config">
  <Domain Id="any">
    <General>
      <MaxMessageSize>65500B</MaxMessageSize>
    </General>
    <Internal>
      <!-- Linux grants at most net.core.rmem_max. -->
      <SocketReceiveBufferSize max="16MiB" />
    </Internal>
    <Discovery>
      <!-- Without multicast, as on loopback, the default allows only ten processes. -->
      <MaxAutoParticipantIndex>100</MaxAutoParticipantIndex>
    </Discovery>
  </Domain>
</CycloneDDS>
