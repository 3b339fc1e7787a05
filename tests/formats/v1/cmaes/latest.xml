<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>cmaes</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
    <Scale>2980.0</Scale>
  </Parameters>
  <Provenance Method="cmaes" Seed="1" Games="32"/>
  <Weights>
    <Weight Index="0" Name="piece_lead">400.9379472546841</Weight>
    <Weight Index="1" Name="closeness_to_centre">6013.116839972317</Weight>
    <Weight Index="2" Name="exposure">-61.44251409798063</Weight>
    <Weight Index="3" Name="own_boxed_in">-136.32985257179797</Weight>
    <Weight Index="4" Name="enemy_boxed_in">145.61669472467833</Weight>
    <Weight Index="5" Name="centre">4.12496063323361</Weight>
    <Weight Index="6" Name="blocks">-228.53924320956696</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-140.4165876846992</Weight>
    <Weight Index="8" Name="beside_home_corners">-447.19638417755414</Weight>
    <Weight Index="9" Name="pincers">59.091201418895025</Weight>
    <Weight Index="10" Name="own_pieces">-30.645988852016217</Weight>
  </Weights>
</EvaluationWeights>
