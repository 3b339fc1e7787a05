<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>43</NumWeights>
    <Game size="6" quiet_limit="100">wumpus</Game>
    <Features>standard</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="1" Games="4000" Improved="yes" AgainstStart="Elo above +729 (too little variation for an estimate)"/>
  <Weights>
    <Weight Index="0" Name="pieces">0.32217767276541043</Weight>
    <Weight Index="1" Name="moves">0.02447678715994619</Weight>
    <Weight Index="2" Name="advantage">0.3345042339398321</Weight>
    <Weight Index="3" Name="manhattan">-0.02223663606440184</Weight>
    <Weight Index="4" Name="euclidean">0.009136070068152256</Weight>
    <Weight Index="5" Name="spacing">-0.004776432033232501</Weight>
    <Weight Index="6" Name="tempo">0.06386165749270434</Weight>
    <Weight Index="7" Name="lead_share">0.9624102084181322</Weight>
    <Weight Index="8" Name="ahead">0.49553427871530975</Weight>
    <Weight Index="9" Name="own_hunter_at_1">-0.24452896422728174</Weight>
    <Weight Index="10" Name="own_hunter_at_2">-0.13164486870175351</Weight>
    <Weight Index="11" Name="own_hunter_at_3">-0.05971527738673679</Weight>
    <Weight Index="12" Name="own_hunter_at_4">-0.007567751944867146</Weight>
    <Weight Index="13" Name="own_no_escape">-0.2981479289303309</Weight>
    <Weight Index="14" Name="own_one_escape">-0.17780377943618128</Weight>
    <Weight Index="15" Name="own_two_escapes">-0.14324978608640718</Weight>
    <Weight Index="16" Name="own_guarded_at_1">0.04589091214030616</Weight>
    <Weight Index="17" Name="own_guarded_at_2">0.004067588210744453</Weight>
    <Weight Index="18" Name="own_guarded">0.015868476819692567</Weight>
    <Weight Index="19" Name="own_hunted_off_centre">-0.1105352131494192</Weight>
    <Weight Index="20" Name="own_hunted_beside_pit">-0.05694973471861103</Weight>
    <Weight Index="21" Name="own_unhunted">0.1702951800213884</Weight>
    <Weight Index="22" Name="own_untouchable">0.2350659086949428</Weight>
    <Weight Index="23" Name="own_off_centre">0.07328934302668577</Weight>
    <Weight Index="24" Name="own_twin_beside">0.27411079146992456</Weight>
    <Weight Index="25" Name="own_twin_nearness_ahead">0.7446868959405625</Weight>
    <Weight Index="26" Name="enemy_hunter_at_1">-1.0110254121281412</Weight>
    <Weight Index="27" Name="enemy_hunter_at_2">0.2664509800153796</Weight>
    <Weight Index="28" Name="enemy_hunter_at_3">0.04499269569772051</Weight>
    <Weight Index="29" Name="enemy_hunter_at_4">0.032786174106411034</Weight>
    <Weight Index="30" Name="enemy_no_escape">0.05248320146796113</Weight>
    <Weight Index="31" Name="enemy_one_escape">0.3098974070222726</Weight>
    <Weight Index="32" Name="enemy_two_escapes">0.18141660730389622</Weight>
    <Weight Index="33" Name="enemy_guarded_at_1">-0.606650393470224</Weight>
    <Weight Index="34" Name="enemy_guarded_at_2">0.12477971857061401</Weight>
    <Weight Index="35" Name="enemy_guarded">-0.019509895792992726</Weight>
    <Weight Index="36" Name="enemy_hunted_off_centre">0.1250613209181922</Weight>
    <Weight Index="37" Name="enemy_hunted_beside_pit">0.040523374780270384</Weight>
    <Weight Index="38" Name="enemy_unhunted">-0.18856487414431716</Weight>
    <Weight Index="39" Name="enemy_untouchable">-0.5191481034374126</Weight>
    <Weight Index="40" Name="enemy_off_centre">-0.11433365571977046</Weight>
    <Weight Index="41" Name="enemy_twin_beside">0.2755881424330436</Weight>
    <Weight Index="42" Name="enemy_twin_nearness_ahead">-0.6732990993121866</Weight>
  </Weights>
</EvaluationWeights>
