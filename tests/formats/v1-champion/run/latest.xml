<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>tdleaf</Name>
    <NumWeights>43</NumWeights>
    <Game size="6" quiet_limit="100">wumpus</Game>
    <Features>standard</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="0" Games="32" Init="tdleaf"/>
  <Weights>
    <Weight Index="0" Name="pieces">0.29891749480933427</Weight>
    <Weight Index="1" Name="moves">0.021056289190833914</Weight>
    <Weight Index="2" Name="advantage">0.30125456401160844</Weight>
    <Weight Index="3" Name="manhattan">-0.011367476428724318</Weight>
    <Weight Index="4" Name="euclidean">0.02451886069855956</Weight>
    <Weight Index="5" Name="spacing">-0.0020238977788290965</Weight>
    <Weight Index="6" Name="tempo">0.1238616574892786</Weight>
    <Weight Index="7" Name="lead_share">0.8363696321141122</Weight>
    <Weight Index="8" Name="ahead">0.4560110175176314</Weight>
    <Weight Index="9" Name="own_hunter_at_1">-0.18452896431868338</Weight>
    <Weight Index="10" Name="own_hunter_at_2">-0.07164486870943701</Weight>
    <Weight Index="11" Name="own_hunter_at_3">0.00028472261199043863</Weight>
    <Weight Index="12" Name="own_hunter_at_4">0.05243224805258231</Weight>
    <Weight Index="13" Name="own_no_escape">-0.23814792896025339</Weight>
    <Weight Index="14" Name="own_one_escape">-0.11780377948064943</Weight>
    <Weight Index="15" Name="own_two_escapes">-0.0832497861151969</Weight>
    <Weight Index="16" Name="own_guarded_at_1">0.10589091191963</Weight>
    <Weight Index="17" Name="own_guarded_at_2">0.06406758817833</Weight>
    <Weight Index="18" Name="own_guarded">0.0758684768186173</Weight>
    <Weight Index="19" Name="own_hunted_off_centre">-0.011735089875282559</Weight>
    <Weight Index="20" Name="own_hunted_beside_pit">0.003050265279888449</Weight>
    <Weight Index="21" Name="own_unhunted">0.23029517999960294</Weight>
    <Weight Index="22" Name="own_untouchable">0.2950657581159127</Weight>
    <Weight Index="23" Name="own_off_centre">0.17496874159132453</Weight>
    <Weight Index="24" Name="own_twin_beside">0.2141107919927323</Weight>
    <Weight Index="25" Name="own_twin_nearness_ahead">0.5918567719345237</Weight>
    <Weight Index="26" Name="enemy_hunter_at_1">-0.9510254124526993</Weight>
    <Weight Index="27" Name="enemy_hunter_at_2">0.3264509799173611</Weight>
    <Weight Index="28" Name="enemy_hunter_at_3">0.10499269569654249</Weight>
    <Weight Index="29" Name="enemy_hunter_at_4">0.09278617410336629</Weight>
    <Weight Index="30" Name="enemy_no_escape">0.11248320138719296</Weight>
    <Weight Index="31" Name="enemy_one_escape">0.36989740647191616</Weight>
    <Weight Index="32" Name="enemy_two_escapes">0.12141660740336863</Weight>
    <Weight Index="33" Name="enemy_guarded_at_1">-0.666649561548523</Weight>
    <Weight Index="34" Name="enemy_guarded_at_2">0.0647797185923453</Weight>
    <Weight Index="35" Name="enemy_guarded">0.04049010420581381</Weight>
    <Weight Index="36" Name="enemy_hunted_off_centre">0.22703238562461223</Weight>
    <Weight Index="37" Name="enemy_hunted_beside_pit">0.10052337477886038</Weight>
    <Weight Index="38" Name="enemy_unhunted">-0.1285648741615748</Weight>
    <Weight Index="39" Name="enemy_untouchable">-0.45914810377895293</Weight>
    <Weight Index="40" Name="enemy_off_centre">-0.00953479766432988</Weight>
    <Weight Index="41" Name="enemy_twin_beside">0.21558814291246486</Weight>
    <Weight Index="42" Name="enemy_twin_nearness_ahead">-0.5340327431867814</Weight>
  </Weights>
</EvaluationWeights>
