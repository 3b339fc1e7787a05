<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>search</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
    <Scale>39.4</Scale>
  </Parameters>
  <Provenance Method="hand-tuned" Year="2018" SearchGames="16"/>
  <Search>
    <Parameter Name="reduction">0.7814</Parameter>
    <Parameter Name="reduction_growth">0.5507</Parameter>
    <Parameter Name="reduction_when_worse">0.268</Parameter>
    <Parameter Name="relief_by_history">1.963</Parameter>
    <Parameter Name="relief_when_sharp">1.328</Parameter>
    <Parameter Name="lead_risk">0.0166</Parameter>
    <Parameter Name="futility_risk">0.05884</Parameter>
    <Parameter Name="lateness_risk">0.01267</Parameter>
    <Parameter Name="lead_caution">1.5</Parameter>
    <Parameter Name="futility_fade">0.1444</Parameter>
    <Parameter Name="margin">0.09574</Parameter>
    <Parameter Name="aspiration">0.06834</Parameter>
    <Parameter Name="history_step">203.7</Parameter>
    <Parameter Name="forced_extension">0.9978</Parameter>
    <Parameter Name="breadth">0.0255</Parameter>
  </Search>
  <Weights>
    <Weight Index="0" Name="pieces">9.0</Weight>
    <Weight Index="1" Name="open_axes">-1.0</Weight>
    <Weight Index="2" Name="enemy_danger">-3.0</Weight>
    <Weight Index="3" Name="shrink_danger">-4.0</Weight>
  </Weights>
</EvaluationWeights>
